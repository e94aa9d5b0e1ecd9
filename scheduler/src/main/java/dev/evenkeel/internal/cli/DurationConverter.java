package dev.evenkeel.internal.cli;

import dev.evenkeel.internal.model.GoDuration;
import java.time.Duration;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as kubectl's flags take it: {@code 500ms}, {@code 1.5s}, {@code 2m30s}, {@code 1h}. */
final class DurationConverter implements ITypeConverter<Duration> {
    /** Narrower than Go's: no unit below milliseconds, and no sign. */
    private static final Pattern FORM = Pattern.compile("0|(\\d{1,6}(\\.\\d{1,3})?(ms|s|m|h)){1,4}");

    @Override
    public Duration convert(String text) {
        return GoDuration.parse(text)
                .filter(unused -> FORM.matcher(text).matches())
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not a time such as 500ms, 30s or 2m"));
    }
}
