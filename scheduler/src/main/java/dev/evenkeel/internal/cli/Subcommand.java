package dev.evenkeel.internal.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command that works on the streams that {@link Main} was given. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable Main main;

    /** Returns the exit status. */
    abstract int run(Streams streams) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        return run(requireNonNull(main).streams());
    }
}
