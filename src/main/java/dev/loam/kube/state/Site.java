package dev.loam.kube.state;

import io.fabric8.kubernetes.client.http.HttpClient;

/** Where one state's objects are, and how they are sealed. */
record Site(
        StateSpec spec,
        StateStores.Settings settings,
        HttpClient http,
        String server,
        Sealer sealer,
        LockExpiry expiry) {
    String name() {
        return spec.objectName();
    }

    Shelf shelf(StateKind kind) {
        return new Shelf(http, server, Shelf.Kind.of(kind), spec.namespace());
    }

    Shelf leases() {
        return new Shelf(http, server, Shelf.Kind.LEASE, spec.namespace());
    }

    /** Its names leave the namespace out, so that a backup can be restored into another. */
    Drawer drawer(StateKind kind) {
        return new Drawer(shelf(kind), Names.digested(name().substring("tfstate-".length()), name()));
    }

    /** This state's drawer in the operator's namespace. */
    Drawer refuge() {
        return refugeIn(settings.operatorNamespace());
    }

    Drawer refugeIn(String namespace) {
        return new Drawer(
                new Shelf(http, server, Shelf.Kind.SECRET, namespace),
                Names.digested(spec.namespace() + "-" + spec.suffix(), spec.namespace() + "/" + name()));
    }

    boolean isNamespaceTerminating() {
        return shelf(StateKind.SECRET).isClosed();
    }

    /** Whether it acts for a Stack, not for a person's command. */
    boolean isOwner() {
        return spec.owner().isPresent();
    }
}
