package dev.loam.kube.state;

import java.time.Instant;

/** @param name of its Secret in the operator's namespace */
public record KeptCopy(String namespace, String name, String lineage, long serial, Instant keptAt) {}
