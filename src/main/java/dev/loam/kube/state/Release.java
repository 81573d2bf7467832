package dev.loam.kube.state;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes Loam's finalizers and owner off a state and all that is beside it. */
record Release(StateReader reader) {
    void run() {
        Site site = reader.site();
        List<Head> heads = Stream.of(StateKind.values())
                .flatMap(kind -> site.shelf(kind).get(site.name()).map(object -> new Head(kind, object)).stream())
                .filter(head -> Metadata.owner(head.object()).isPresent()
                        || !Metadata.isLabelledAsAnother(head.object(), site.spec()))
                .toList();
        Optional<StateOwner> owner = heads.stream()
                .flatMap(head -> Metadata.owner(head.object()).stream())
                .findFirst()
                .or(() -> site.leases().getMetadata(Leases.name(site)).flatMap(Metadata::owner));
        if (owner.isPresent()
                && !owner.map(StateOwner::name).equals(site.spec().owner().map(StateOwner::name))) {
            return;
        }
        Leases.get(site).ifPresent(this::requireNoRun);
        Map<StateKind, List<KubeObject>> beside = new EnumMap<>(StateKind.class);
        Stream.of(StateKind.values())
                .forEach(kind -> beside.put(kind, site.drawer(kind).list()));
        boolean isTerminating = site.isNamespaceTerminating();
        List<KubeObject> secrets = beside.getOrDefault(StateKind.SECRET, List.of());
        if (secrets.stream().anyMatch(Part.SPARE::is)) {
            new SparePassphrases(site).discard();
        }
        if (isTerminating || owner.isPresent()) {
            keepCopies(heads, secrets, isTerminating);
        }
        boolean losesChunks = beside.values().stream()
                .flatMap(List::stream)
                .anyMatch(object -> Part.CHUNK.is(object) && object.isBeingDeleted());
        // The state goes first: were its chunks gone before it, a repetition could not make the copy again.
        for (Head head : heads) {
            if (!isTerminating && (head.object().isBeingDeleted() || losesChunks)) {
                new History(site).salvage(reader, head, "deleted");
            }
            release(head);
        }
        beside.forEach((kind, objects) -> objects.stream()
                .filter(KubeObject::isProtected)
                .forEach(object -> site.shelf(kind).changeMetadata(object.name(), Metadata::released)));
        site.leases().changeMetadata(Leases.name(site), Metadata::released);
        if (isTerminating) {
            new KeptCopies(reader).sweepRefuge();
        }
    }

    /** The namespace may be deleted the moment after, as in a prune, and then nothing holds the state. */
    private void keepCopies(List<Head> heads, List<KubeObject> secrets, boolean isTerminating) {
        KeptCopies copies = new KeptCopies(reader);
        try {
            heads.forEach(head -> copies.keep(head, secrets.stream().anyMatch(Part.RECOVERY::is)));
            copies.keepRecoveries(secrets);
        } catch (StateException failure) {
            String problem = "No copy of %s could be kept in the operator's namespace. %s"
                    .formatted(reader.site().name(), failure.detail());
            boolean mayPass =
                    failure instanceof StateException.Unavailable unavailable && !unavailable.namespaceClosed();
            if (isTerminating || mayPass) {
                throw new StateException.Unavailable(problem);
            }
            Log.warn(problem);
        }
    }

    /** A run that goes on in another shard would claim the state again. A dead one's lock would stop tofu for ever. */
    private void requireNoRun(KubeObject lease) {
        Site site = reader.site();
        site.expiry().timeLeft(lease).ifPresent(left -> {
            if (left.isPositive() || !Leases.breakLock(site, lease)) {
                throw Leases.refusal(site, lease);
            }
        });
    }

    /** Only in the version that was copied. */
    private void release(Head head) {
        Shelf shelf = reader.site().shelf(head.kind());
        KubeObject released = Metadata.released(head.object());
        if (released.equals(head.object()) || shelf.saveMetadata(released).isPresent()) {
            return;
        }
        Optional<KubeObject> latest = shelf.get(released.name());
        if (latest.isPresent() && !head.with(latest.get()).hasSameData(head)) {
            throw shelf.contended(released.name());
        }
        shelf.changeMetadata(released.name(), Metadata::released);
    }
}
