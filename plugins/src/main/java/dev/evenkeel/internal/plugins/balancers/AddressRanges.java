package dev.evenkeel.internal.plugins.balancers;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** IP addresses as text. The JDK's parser would look up anything else as a host name. */
final class AddressRanges {
    private static final Pattern V4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern V6 = Pattern.compile("\\p{XDigit}{1,4}(:\\p{XDigit}{1,4}){7}");

    /** Where IPv6 keeps the IPv4 addresses, so that one order serves both families. */
    private static final BigInteger V4_PREFIX = BigInteger.valueOf(0xffff);

    private AddressRanges() {}

    /** The range is a CIDR, or {@code first-last}. False if either is garbled. */
    static boolean contains(String range, String address) {
        String[] parts = range.split("[-/]", 2);
        BigInteger value = number(address);
        BigInteger first = number(parts[0]);
        if (parts.length != 2 || value == null || first == null) {
            return false;
        }
        if (range.contains("/")) {
            String length = parts[1].strip();
            int free = length.matches("\\d{1,3}") ? (range.contains(":") ? 128 : 32) - Integer.parseInt(length) : -1;
            return free >= 0 && value.shiftRight(free).equals(first.shiftRight(free));
        }
        BigInteger last = number(parts[1]);
        return last != null && first.compareTo(value) <= 0 && value.compareTo(last) <= 0;
    }

    private static @Nullable BigInteger number(String address) {
        String text = address.strip();
        if (V4.matcher(text).matches()) {
            return join(V4_PREFIX, text.split("\\.", -1), 10, 8);
        }
        String whole = text;
        if (text.contains("::")) {
            long groups = Arrays.stream(text.split(":", -1))
                    .filter(group -> !group.isEmpty())
                    .count();
            whole = text.replace("::", ":" + "0:".repeat((int) Math.max(0, 8 - groups)))
                    .replaceAll("^:|:$", "");
        }
        return V6.matcher(whole).matches() ? join(BigInteger.ZERO, whole.split(":", -1), 16, 16) : null;
    }

    private static BigInteger join(BigInteger prefix, String[] groups, int radix, int bits) {
        BigInteger value = prefix;
        for (String group : groups) {
            value = value.shiftLeft(bits).add(new BigInteger(group, radix));
        }
        return value;
    }
}
