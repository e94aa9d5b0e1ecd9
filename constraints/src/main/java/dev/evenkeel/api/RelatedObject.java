package dev.evenkeel.api;

/** An object that only plugins read, such as an Ingress, a MetalLB advertisement or a DeviceClass. */
public record RelatedObject(Meta meta, String kind, Fields spec, Fields status) implements ClusterObject {}
