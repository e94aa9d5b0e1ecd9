package dev.evenkeel.internal.cli;

/** The values of {@code -o}. */
enum Format {
    TABLE,
    JSON,
    YAML,
    HTML
}
