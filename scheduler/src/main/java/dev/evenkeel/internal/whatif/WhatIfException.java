package dev.evenkeel.internal.whatif;

/** A what-if that names something the cluster does not have. */
public final class WhatIfException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WhatIfException(String message) {
        super(message);
    }
}
