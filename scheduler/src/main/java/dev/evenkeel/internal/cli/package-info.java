/** The command line: options, exit statuses, and the wiring of each command. */
@NullMarked
package dev.evenkeel.internal.cli;

import org.jspecify.annotations.NullMarked;
