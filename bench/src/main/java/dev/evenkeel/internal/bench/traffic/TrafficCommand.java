package dev.evenkeel.internal.bench.traffic;

import dev.evenkeel.internal.bench.report.Table;
import dev.evenkeel.internal.bench.traffic.Measurement.Share;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measured shares beside the model's, and connections lost to a move. Exits with 1 if a result is not as promised. */
@Command(
        name = "traffic",
        description = "Send real connections through HAProxy and kube-proxy, at rest and during a move. Needs root.",
        showDefaultValues = true)
public final class TrafficCommand implements Callable<Integer> {
    @Option(names = "--experiments", split = ",", paramLabel = "NAME", description = "Which to run.")
    List<Experiment> experiments = List.of(Experiment.values());

    @Option(names = "--quick", description = "Sample shares with 1,500 connections rather than 10,000.")
    boolean quick;

    @Override
    public Integer call() {
        System.err.println("Running " + experiments + "; each takes up to a minute");
        List<Measurement> results = Traffic.measure(experiments, quick ? 1500 : 10_000);
        Table pods = new Table("Experiment", "Node", "Pod", "Model %", "Measured %");
        Table summary = new Table(
                "Experiment",
                "Pods per node",
                "Model peak",
                "Measured peak",
                "Worst error (s.e.)",
                "Connections",
                "Failed",
                "As expected");
        for (Measurement result : results) {
            for (Share share : result.shares()) {
                pods.add(
                        result.experiment(),
                        share.node(),
                        share.pod(),
                        100 * share.model(),
                        100 * result.measured(share));
            }
            summary.add(
                    result.experiment(),
                    result.layout(),
                    result.modelPeak(),
                    result.measuredPeak(),
                    result.worstError(),
                    result.connections(),
                    result.failed(),
                    isAsExpected(result) ? "yes" : "NO");
        }
        System.out.print(pods + "\n" + summary);
        return results.stream().allMatch(TrafficCommand::isAsExpected) ? 0 : 1;
    }

    private static boolean isAsExpected(Measurement result) {
        boolean shouldFail = result.experiment() == Experiment.MOVE_WITHOUT_DRAIN;
        return result.agreesWithModel() && shouldFail == (result.failed() > 0);
    }
}
