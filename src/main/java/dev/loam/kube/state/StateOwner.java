package dev.loam.kube.state;

/** The Stack that uses a state. A later Stack of the same name inherits it. */
public record StateOwner(String name, String uid) {}
