package dev.evenkeel.internal.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Edits a small API in the ways that the guard must refuse, and in those that it must allow. */
class ApiListingTest {
    private static final String SOURCE = """
            package sample;
            import java.util.List;
            import org.jspecify.annotations.Nullable;
            public class Api {
                public static final String KEY = "a";
                public static final Limit USUAL = new Limit(3);
                public enum Mode { ON, OFF }
                public interface Named {}
                public record Limit(int most) implements Named {}
                public interface Rule extends Named { int cost(); default int weight() { return 1; } }
                public static List<String> names(@Nullable String prefix) { return null; }
            }
            """;

    @TempDir
    static Path folder;

    private static Set<String> released;

    @BeforeAll
    static void release() throws Exception {
        released = listing(SOURCE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public enum                        | enum                                | no longer: Api.Mode is a public enum
            ON, OFF                            | ON                                  | no longer: Api.Mode has field OFF
            "a"                                | "b"                                 | no longer: Api.KEY = "a"
            Limit(3)                           | Limit(4)                            | no longer: Api.USUAL.most = 3
            int most                           | long most                           | no longer: Api.Limit has new(int)
            implements Named                   | ''                                  | no longer: Api.Limit is a Api.Named
            static List<String>                | static List<Object>                 | no longer: Api has static names(String) ->
            static List<String>                | static @Nullable List<String>       | no longer: Api has static names(String), never null
            @Nullable String                   | String                              | no longer: Api has static names(String), argument 1
            prefix)                            | prefix) throws Exception            | no longer: Api has static names(String) ->
            int cost();                        | ''                                  | no longer: Api.Rule has cost()
            int cost();                        | int cost(); int more();             | new: Api.Rule demands more()
            default int weight() { return 1; } | int weight();                       | new: Api.Rule demands weight()
            public class                       | public final class                  | no longer: Api may be implemented
            """)
    void aLossIsNamed(String from, String to, String loss) throws Exception {
        assertThat(lossesAfter(from, to)).anyMatch(line -> line.startsWith(loss));
    }

    @Test
    void aRecordThatGainsAComponentMustKeepItsOldConstructor() throws Exception {
        String grown = SOURCE.replace("int most", "int most, int least").replace("Limit(3)", "Limit(3, 0)");

        assertThat(ApiListing.losses(released, listing(grown))).containsExactly("no longer: Api.Limit has new(int)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ON, OFF                            | ON, AUTO, OFF
            int cost();                        | default int cost() { return 0; } default int more() { return 0; }
            public enum                        | public interface Added { int more(); } public enum
            (int most) implements Named {}     | (int most, int least) implements Named { public Limit(int most) { this(most, 0); } }
            """)
    void anAdditionIsNoLoss(String from, String to) throws Exception {
        assertThat(lossesAfter(from, to)).isEmpty();
    }

    private static List<String> lossesAfter(String from, String to) throws Exception {
        assertThat(SOURCE).contains(from);
        return ApiListing.losses(released, listing(SOURCE.replace(from, to)));
    }

    private static Set<String> listing(String source) throws Exception {
        Path classes = Files.createTempDirectory(folder, "api");
        String file = Files.writeString(classes.resolve("Api.java"), source).toString();
        String annotations = Path.of(Nullable.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", annotations, "-d", classes.toString(), file))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, ApiListingTest.class.getClassLoader())) {
            return ApiListing.of(loader.loadClass("sample.Api"));
        }
    }
}
