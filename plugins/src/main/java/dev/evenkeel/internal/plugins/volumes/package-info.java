/** The hard rules that a pod's persistent volumes set, as kube-scheduler 1.34 reads and words them. */
@NullMarked
package dev.evenkeel.internal.plugins.volumes;

import org.jspecify.annotations.NullMarked;
