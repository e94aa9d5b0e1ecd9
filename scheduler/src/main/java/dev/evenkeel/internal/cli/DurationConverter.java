package dev.evenkeel.internal.cli;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as kubectl's flags take it: {@code 500ms}, {@code 1.5s}, {@code 2m30s}, {@code 1h}. */
final class DurationConverter implements ITypeConverter<Duration> {
    private static final Pattern PART = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?)(ms|s|m|h)");
    private static final Pattern WHOLE = Pattern.compile("0|(?:" + PART + "){1,4}");

    @Override
    public Duration convert(String text) {
        if (!WHOLE.matcher(text).matches()) {
            throw new TypeConversionException("'" + text + "' is not a time such as 500ms, 30s or 2m");
        }
        Duration total = Duration.ZERO;
        for (Matcher part = PART.matcher(text); part.find(); ) {
            long unitMillis =
                    switch (part.group(2)) {
                        case "ms" -> 1;
                        case "s" -> 1_000;
                        case "m" -> 60_000;
                        default -> 3_600_000;
                    };
            total = total.plusMillis(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(unitMillis))
                    .longValue());
        }
        return total;
    }
}
