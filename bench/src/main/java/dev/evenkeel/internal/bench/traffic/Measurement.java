package dev.evenkeel.internal.bench.traffic;

import java.util.List;

/**
 * What one experiment saw.
 *
 * @param layout pods per node at the end
 * @param connections all that were made, during a move and for the shares
 * @param shares sampled at the end
 */
public record Measurement(Experiment experiment, String layout, int connections, int failed, List<Share> shares) {
    /** A right model puts one of ten pods further out than this less than once in 1,500 runs. */
    private static final double MOST_STANDARD_ERRORS = 4;

    /** One pod's share of connections by the model, and how many it answered. */
    public record Share(String pod, String node, double model, int answered) {}

    public double measured(Share share) {
        return (double) share.answered() / sampleSize();
    }

    public double modelPeak() {
        return shares.size() * shares.stream().mapToDouble(Share::model).max().orElseThrow();
    }

    public double measuredPeak() {
        return shares.size() * shares.stream().mapToDouble(this::measured).max().orElseThrow();
    }

    /** The largest gap between a pod's measured share and the model's, in binomial standard errors. */
    public double worstError() {
        return shares.stream()
                .mapToDouble(share -> Math.abs(measured(share) - share.model())
                        / Math.sqrt(share.model() * (1 - share.model()) / sampleSize()))
                .max()
                .orElseThrow();
    }

    public boolean agreesWithModel() {
        return worstError() <= MOST_STANDARD_ERRORS;
    }

    private int sampleSize() {
        return shares.stream().mapToInt(Share::answered).sum();
    }
}
