package dev.loam.operator;

import dev.loam.engine.install.Limits;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What an administrator chooses for one operator process.
 *
 * @param providerMirror a folder or an HTTPS URL; if present, the only source of providers
 * @param http {@code host:port} for probes and metrics
 * @param namespace the operator's own, for its Lease and for rescued states; by default that of its identity
 * @param watchedNamespaces empty for all
 * @param labelSelector the Stacks of this shard; empty for all
 * @param workers how many routine checks run at once; runs for changes do not wait for them
 * @param parallelism how many provider calls one run makes at once
 * @param alwaysMutualTls also where the sandbox alone keeps a child from other runs' providers
 * @param allowedProviders addresses such as {@code hashicorp/aws}, in which a part may be {@code *}; empty for all
 */
public record OperatorSettings(
        Path dataDirectory,
        Limits limits,
        Optional<String> providerMirror,
        String http,
        Optional<String> namespace,
        Set<String> watchedNamespaces,
        Optional<String> labelSelector,
        boolean leaderElection,
        int workers,
        int parallelism,
        boolean sandbox,
        boolean alwaysMutualTls,
        List<String> allowedProviders,
        boolean localExec) {
    public static final String DEFAULT_HTTP = "127.0.0.1:8080";
    public static final int DEFAULT_WORKERS = 4;
    public static final int DEFAULT_PARALLELISM = 10;
}
