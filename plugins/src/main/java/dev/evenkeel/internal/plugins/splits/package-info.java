/** The ways in which balancers and kube-proxy divide new connections among pods. */
@NullMarked
package dev.evenkeel.internal.plugins.splits;

import org.jspecify.annotations.NullMarked;
