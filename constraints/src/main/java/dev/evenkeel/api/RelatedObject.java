package dev.evenkeel.api;

/** An object that configures a balancer, such as an Ingress or a MetalLB advertisement. */
public record RelatedObject(Meta meta, String kind, Fields spec, Fields status) implements ClusterObject {}
