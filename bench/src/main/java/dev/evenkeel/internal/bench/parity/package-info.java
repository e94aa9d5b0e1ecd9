/** The differential test: seeded random clusters and pods, judged by the real kube-scheduler and by Evenkeel. */
@NullMarked
package dev.evenkeel.internal.bench.parity;

import org.jspecify.annotations.NullMarked;
