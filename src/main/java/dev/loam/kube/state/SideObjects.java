package dev.loam.kube.state;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Payloads in the Secrets of one drawer: side documents, history, recovered results and kept copies. */
record SideObjects(Site site, Drawer drawer) {
    private static final String KEY = "content";

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Loaded(KubeObject object, byte[] payload) {}

    static SideObjects beside(Site site) {
        return new SideObjects(site, site.drawer(StateKind.SECRET));
    }

    static SideObjects inRefuge(Site site) {
        return new SideObjects(site, site.refuge());
    }

    Optional<Loaded> load(String name) {
        Optional<KubeObject> object = drawer.get(name);
        for (int attempt = 0; object.isPresent() && attempt < Shelf.ATTEMPTS; attempt++) {
            try {
                return Optional.of(new Loaded(
                        object.get(), new Chunks(site).load(drawer, object.get().data(KEY))));
            } catch (Chunks.TornException torn) {
                Optional<KubeObject> latest = drawer.get(name);
                if (latest.equals(object)) {
                    throw new StateException.Unreadable(
                            "Cannot read %s. %s".formatted(drawer.shelf().describe(name), torn.getMessage()));
                }
                object = latest;
            }
        }
        if (object.isPresent()) {
            throw drawer.shelf().contended(name);
        }
        return Optional.empty();
    }

    /** Creates or replaces it in one switch. */
    void store(Part part, String key, byte[] payload, UnaryOperator<KubeObject> describe) {
        String name = drawer.name(part, key);
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            if (replace(part, describe.apply(drawer.get(name).orElseGet(() -> drawer.blank(part, key))), payload)) {
                return;
            }
        }
        throw drawer.shelf().contended(name);
    }

    /** Seals it with the current passphrase, unless it was replaced meanwhile. */
    void reseal(Part part, Loaded loaded, Sealer.Opened opened) {
        if (opened.seal().isStale()) {
            replace(part, loaded.object(), site.sealer().seal(opened.content()));
        }
    }

    /** @param listed the drawer's objects */
    void resealAll(List<KubeObject> listed) {
        for (Part part : List.of(Part.DOCUMENT, Part.HISTORY, Part.RECOVERY)) {
            for (KubeObject object : listed.stream().filter(part::is).toList()) {
                try {
                    load(object.name())
                            .ifPresent(
                                    loaded -> reseal(part, loaded, site.sealer().open(loaded.payload())));
                } catch (StateException.Unreadable failure) {
                    Log.warn("%s keeps its old encryption. %s".formatted(object.name(), failure.detail()));
                }
            }
        }
    }

    void delete(String name) {
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            if (drawer.get(name).map(this::deleteIfUnchanged).orElse(true)) {
                return;
            }
        }
        throw drawer.shelf().contended(name);
    }

    boolean deleteIfUnchanged(KubeObject object) {
        boolean isGone = drawer.shelf().discardIfUnchanged(object);
        if (isGone) {
            Chunks.discard(new Chunks(site).pieces(drawer, object.data(KEY)));
        }
        return isGone;
    }

    private boolean replace(Part part, KubeObject old, byte[] payload) {
        Chunks chunks = new Chunks(site);
        boolean protect =
                old.isProtected() || (part.needsProtection() && site.isOwner() && !drawer.equals(site.refuge()));
        Chunks.Staged staged =
                chunks.stage(drawer, payload, old.encoded(Notes.KEY).length(), Optional.of(part), protect);
        KubeObject wanted = old.withProtection(protect)
                .withAnnotation(Chunks.SET, staged.set())
                .withData(KEY, staged.value());
        boolean isStored;
        try {
            isStored = drawer.shelf()
                    .save(wanted)
                    .or(() -> drawer.get(old.name()))
                    .filter(latest -> latest.encoded(KEY).equals(wanted.encoded(KEY)))
                    .isPresent();
        } catch (StateException.Unavailable failure) {
            if (failure.namespaceClosed()) {
                Chunks.discard(staged.pieces());
            }
            throw failure;
        }
        Chunks.discard(isStored ? chunks.pieces(drawer, old.data(KEY)) : staged.pieces());
        return isStored;
    }
}
