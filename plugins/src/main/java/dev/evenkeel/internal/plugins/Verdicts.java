package dev.evenkeel.internal.plugins;

import dev.evenkeel.api.Verdict;
import java.util.ArrayList;
import java.util.List;

/** For rules that, like their counterparts in kube-scheduler, give every reason rather than the first. */
public final class Verdicts {
    private Verdicts() {}

    /** Allocates only when both refuse. */
    public static Verdict both(Verdict first, Verdict second) {
        if (first.allowed() || second.allowed()) {
            return first.allowed() ? second : first;
        }
        List<String> reasons = new ArrayList<>(first.reasons());
        reasons.addAll(second.reasons());
        return new Verdict(reasons, first.curable() && second.curable());
    }
}
