package dev.evenkeel.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.internal.serve.Scheduler;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "serve",
        header = "Run the scheduler.",
        description = "Places every pod whose schedulerName is ours, until it is stopped.")
final class ServeCommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable Main main;

    @Option(
            names = "--scheduler-name",
            paramLabel = "NAME",
            description = "The schedulerName of the pods to place. Default: evenkeel.")
    private String schedulerName = "evenkeel";

    @Mixin
    private DaemonOptions options = new DaemonOptions();

    @Override
    public Integer call() throws InterruptedException {
        DaemonOptions.requireName("--scheduler-name", schedulerName);
        Daemon daemon = new Daemon(options, requireNonNull(main).streams(), schedulerName, schedulerName);
        daemon.require(Scheduler.PERMISSIONS);
        daemon.cluster().add(new Scheduler(daemon.cluster(), schedulerName));
        return daemon.run();
    }
}
