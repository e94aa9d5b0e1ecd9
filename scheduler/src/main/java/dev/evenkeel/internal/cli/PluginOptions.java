package dev.evenkeel.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.api.Plugin;
import dev.evenkeel.internal.engine.Plugins;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --plugins} option that every command has. */
final class PluginOptions {
    private static final String SERVICES = "META-INF/services/" + Plugin.class.getName();

    @Option(names = "--plugins", paramLabel = "DIR", description = "A folder of extra plugin jars. May be repeated.")
    private List<Path> folders = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** The built-in plugins and those in the folders. */
    Plugins load() {
        try {
            return Plugins.load(classLoader());
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new Failure("--plugins: " + e.getMessage(), e);
        }
    }

    /** A loader that sees the built-in plugins and every jar in the folders. It lives as long as the process. */
    ClassLoader classLoader() {
        ClassLoader builtIn = PluginOptions.class.getClassLoader();
        List<URL> jars = new ArrayList<>();
        for (Path folder : folders) {
            Failure.require(Files.isDirectory(folder), "--plugins: " + folder + " is not a folder");
            try (Stream<Path> files = Files.list(folder)) {
                for (Path jar : files.filter(PluginOptions::isJar).sorted().toList()) {
                    check(jar);
                    jars.add(jar.toUri().toURL());
                }
            } catch (IOException e) {
                throw new Failure("--plugins: cannot list " + folder + ": " + e.getMessage(), e);
            }
        }
        return jars.isEmpty() ? builtIn : new URLClassLoader(jars.toArray(URL[]::new), builtIn);
    }

    private static boolean isJar(Path file) {
        return file.toString().endsWith(".jar");
    }

    /** A class loader passes over a damaged or unregistered jar in silence, which would drop its hard rules unnoticed. */
    private void check(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            // No error, since it may be a library that a plugin needs.
            if (zip.getEntry(SERVICES) == null) {
                requireNonNull(command)
                        .commandLine()
                        .getErr()
                        .println("evenkeel: --plugins: " + jar + " has no " + SERVICES
                                + ", so it serves only as a library");
            }
        } catch (IOException e) {
            throw new Failure("--plugins: " + jar + " is not a readable jar: " + e.getMessage(), e);
        }
    }
}
