/** The hard rules of a pod's spec, as kube-scheduler 1.34 reads and words them, and those of its policy. */
@NullMarked
package dev.evenkeel.internal.plugins.rules;

import org.jspecify.annotations.NullMarked;
