package dev.evenkeel.internal.json;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Suggests the name that a mistyped one was meant to be. */
public final class Names {
    private static final int LONGEST_QUOTED = 80;

    private Names() {}

    /** Five characters, like a generated name's, but the same on every run. */
    public static String suffix(int number) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    }

    /** Such as {@code unknown field "moed"; did you mean "mode"?}. With nothing near, it lists the choices. */
    public static String unknown(String what, String given, Collection<String> known) {
        String advice = nearest(given, known)
                .map(name -> "did you mean \"" + name + "\"?")
                .orElseGet(() -> known.isEmpty()
                        ? "there are none"
                        : "expected one of " + String.join(", ", new TreeSet<>(known)));
        return "unknown " + what + " " + quote(given) + "; " + advice;
    }

    /** Someone's text, short and without control characters, so that it is safe on one line of a terminal. */
    public static String quote(String text) {
        String shortened = text.length() > LONGEST_QUOTED ? text.substring(0, LONGEST_QUOTED) + "..." : text;
        return '"' + printable(shortened) + '"';
    }

    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }

    /** The closest name, ignoring case, if no more than about a third of it differs. */
    public static Optional<String> nearest(String given, Collection<String> known) {
        return known.stream()
                .filter(name -> given.length() <= 2 * name.length())
                .filter(name -> distance(given, name) <= Math.max(1, (name.length() + 1) / 3))
                .min(Comparator.comparingInt((String name) -> distance(given, name))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** Edits that turn one into the other, ignoring case; swapping two neighbours is one edit. */
    public static int distance(String first, String second) {
        String a = first.toLowerCase(Locale.ROOT);
        String b = second.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
