package dev.loam.kube.state;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a state by its name, and decodes it. */
record StateReader(Site site, ContentsCache cache) {
    record Read(Head head, Contents contents) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Payload(byte[] bytes, List<Chunks.Piece> pieces) {}

    /** In the kind that the spec wants, or else in the other. */
    Head find() {
        StateKind wanted = site.spec().kind();
        Head head = get(wanted);
        if (head.exists() && Metadata.owner(head.object()).isPresent()) {
            return head;
        }
        Optional<KubeObject> other = site.shelf(wanted.other())
                .get(site.name())
                .filter(object ->
                        objection(object).isEmpty() && !object.encoded(Head.KEY).isEmpty());
        if (other.isPresent() && head.exists() && !other.get().isBeingDeleted()) {
            throw twoStates();
        }
        return head.exists() || other.isEmpty() ? head : new Head(wanted.other(), other.get());
    }

    /** Refuses an object of that name that is not this state's. */
    Head get(StateKind kind) {
        Optional<KubeObject> object = site.shelf(kind).get(site.name());
        object.flatMap(this::objection).ifPresent(why -> {
            throw new StateException.Unreadable(
                    "Loam will not touch %s: %s".formatted(site.shelf(kind).describe(site.name()), why));
        });
        return object.map(found -> new Head(kind, found)).orElseGet(() -> Head.blank(site, kind));
    }

    /** Goes on to a newer version if a writer replaces this one meanwhile, so the result is never a mix. */
    Read read(Head first) {
        Head head = first;
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            try {
                return new Read(head, contents(head));
            } catch (Chunks.TornException torn) {
                Head latest = find();
                if (latest.equals(head)) {
                    throw unreadable(head, torn.getMessage() + " " + Chunks.CURE);
                }
                head = latest;
            }
        }
        throw site.shelf(head.kind()).contended(site.name());
    }

    /** As it is stored: compressed, and perhaps encrypted. */
    Payload payload(Head head) throws Chunks.TornException {
        byte[] value = head.object().data(Head.KEY);
        if (value.length > Chunks.ROOM) {
            return joinTerraformParts(site.shelf(head.kind()), value);
        }
        Chunks chunks = new Chunks(site);
        return new Payload(
                chunks.load(site.drawer(head.kind()), value), chunks.pieces(site.drawer(head.kind()), value));
    }

    StoredState describe(Head head, Contents contents) {
        boolean wouldDecryptInPublic = head.kind() == StateKind.CONFIG_MAP
                && contents.seal().isEncrypted()
                && !site.sealer().encrypts();
        return new StoredState(
                contents.snapshot(),
                contents.notes(),
                !head.object().annotation(Head.RECOVERY).isEmpty(),
                Metadata.owner(head.object()),
                head.kind(),
                contents.seal().isEncrypted(),
                head.kind() != site.spec().kind() || wouldDecryptInPublic,
                contents.warnings());
    }

    StateException twoStates() {
        return new StateException.Unreadable(
                "Both a Secret and a ConfigMap named %s hold a state. Delete the one that is wrong; tofu makes an empty Secret when it finds none."
                        .formatted(site.name()));
    }

    private Contents contents(Head head) throws Chunks.TornException {
        Optional<Contents> known = cache.get(site, head);
        if (known.isPresent()) {
            return known.get();
        }
        Contents contents = head.object().encoded(Head.KEY).isEmpty() ? Contents.NONE : decode(head, payload(head));
        cache.put(site, head, contents);
        return contents;
    }

    private Contents decode(Head head, Payload payload) {
        try {
            Sealer.Opened opened = site.sealer().open(payload.bytes());
            Diagnostics warnings = new Diagnostics();
            Snapshot snapshot = StateFormat.decode(opened.content(), warnings);

            return new Contents(
                    snapshot,
                    Notes.of(head.object(), site.sealer()),
                    opened.seal(),
                    payload.pieces(),
                    warnings.toList(),
                    opened.content().length,
                    Chunks.hasTail(head.object().data(Head.KEY)));
        } catch (StateException.Unreadable failure) {
            throw unreadable(head, failure.detail());
        } catch (DiagnosticException failure) {
            throw unreadable(head, failure.getMessage());
        }
    }

    private Payload joinTerraformParts(Shelf shelf, byte[] first) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        List<Chunks.Piece> pieces = new ArrayList<>();
        byte[] part = first;
        joined.writeBytes(part);
        while (part.length > Chunks.ROOM) {
            String name = site.name() + "-part-" + (pieces.size() + 1);
            Optional<KubeObject> next =
                    shelf.get(name).filter(object -> !Metadata.isLabelledAsAnother(object, site.spec()));
            part = next.map(object -> object.data(Head.KEY)).orElse(new byte[0]);
            joined.writeBytes(part);
            next.ifPresent(_ -> pieces.add(new Chunks.Piece(shelf, name)));
        }
        return new Payload(joined.toByteArray(), List.copyOf(pieces));
    }

    private Optional<String> objection(KubeObject object) {
        if (Metadata.isLabelledAsAnother(object, site.spec())) {
            return Optional.of(
                    "its labels say that it is the state of the workspace \"%s\" and the suffix \"%s\". Choose another spec.state.suffix, or correct the labels."
                            .formatted(object.label(Metadata.WORKSPACE_LABEL), object.label(Metadata.SUFFIX_LABEL)));
        }
        boolean hasData = !object.json().path("data").isEmpty()
                || !object.json().path("binaryData").isEmpty();
        if (hasData && object.encoded(Head.KEY).isEmpty()) {
            return Optional.of(
                    "it holds other data, and no state under the key \"tfstate\". Choose another spec.state.suffix.");
        }
        return object.json().path("immutable").asBoolean()
                ? Optional.of("it is immutable, so no result could be stored. Create it again without that.")
                : Optional.empty();
    }

    private StateException unreadable(Head head, String problem) {
        return new StateException.Unreadable("Loam has left %s as it is. %s"
                .formatted(site.shelf(head.kind()).describe(site.name()), problem));
    }
}
