package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.ObjectNames;
import dev.loam.engine.cache.Sha256;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Payloads of any size. One that does not fit its object goes into immutable chunks, and the object gets a manifest in
 * its place. A manifest is plain JSON, so tofu fails on it.
 */
record Chunks(Site site) {
    /** One byte less than an object holds, since a full one is how Terraform says that another part follows. */
    static final int ROOM = (1 << 20) - 1;

    static final String CURE =
            "`loam state history` and `loam state rollback` bring back an earlier snapshot, and `loam state push --force` a backup.";

    /** The annotation that a set of chunks shares with the side object that it belongs to. */
    static final String SET = "loam.dev/chunks";

    /** The label that says whose a chunk is: a part's, or, without it, the state's. */
    static final String OF = "loam.dev/of";

    private static final String KEY = "chunk";
    private static final String FORMAT = "loam_chunks";
    private static final String TAIL = "changes";
    private static final String TAIL_DIGEST = "changes_sha256";
    private static final int MOST = 2000;

    record Piece(Shelf shelf, String name) {}

    /** @param value what goes into the object: the payload, or its manifest */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Staged(byte[] value, String set, List<Piece> pieces) {}

    /** The chunks do not match the object that was read, which may be just because it has been replaced since. */
    static final class TornException extends Exception {
        TornException(String problem) {
            super(problem, null, false, false);
        }
    }

    /** @param taken how much of the object its other data takes */
    Staged stage(Drawer drawer, byte[] payload, int taken, Optional<Part> of, boolean protect) {
        if (payload.length + taken <= ROOM) {
            return new Staged(payload, "", List.of());
        }
        try {
            return stageIn(drawer, payload, of, protect);
        } catch (StateException.Unavailable failure) {
            if (!failure.namespaceClosed()) {
                throw failure;
            }
            return stageIn(site.refuge(), payload, of, false);
        }
    }

    byte[] load(Drawer drawer, byte[] value) throws TornException {
        JsonNode manifest = manifest(value);
        if (manifest.isMissingNode()) {
            return value;
        }
        if (manifest.path(FORMAT).asInt() != 1) {
            throw new StateException.Unreadable("A newer version of Loam stored it.");
        }
        ByteArrayOutputStream payload = new ByteArrayOutputStream();
        for (Piece piece : pieces(drawer, value)) {
            payload.writeBytes(piece.shelf()
                    .get(piece.name())
                    .orElseThrow(() -> new TornException("One of its chunks, %s, is missing."
                            .formatted(piece.shelf().describe(piece.name()))))
                    .data(KEY));
        }
        byte[] chunked = payload.toByteArray();
        byte[] tail = tail(manifest);
        if (!Sha256.of(chunked).equals(manifest.path("sha256").asText())
                || (manifest.has(TAIL_DIGEST)
                        && !Sha256.of(tail).equals(manifest.path(TAIL_DIGEST).asText()))) {
            throw new TornException("Its chunks are damaged: they do not match their digest.");
        }
        payload.writeBytes(tail);
        return tail.length == 0 ? chunked : payload.toByteArray();
    }

    /** A manifest whose payload goes on past its chunks, so that its end can change without them. */
    static byte[] withTail(byte[] manifest, byte[] tail) {
        return Json.bytes(((ObjectNode) manifest(manifest)).put(TAIL, tail).put(TAIL_DIGEST, Sha256.of(tail)));
    }

    static boolean hasTail(byte[] value) {
        return manifest(value).has(TAIL);
    }

    private static byte[] tail(JsonNode manifest) {
        try {
            return Base64.getDecoder().decode(manifest.path(TAIL).asText());
        } catch (IllegalArgumentException _) {
            return new byte[0];
        }
    }

    /** The names come from the state's own, so a forged manifest leads to nothing of another's. */
    List<Piece> pieces(Drawer drawer, byte[] value) {
        JsonNode manifest = manifest(value);
        String namespace = manifest.path("namespace").asText();
        String set = manifest.path("set").asText();
        if (!ObjectNames.isValid(set) || !(namespace.isEmpty() || ObjectNames.isValid(namespace))) {
            return List.of();
        }
        Drawer place = namespace.isEmpty() ? drawer : site.refugeIn(namespace);
        return IntStream.range(0, Math.min(manifest.path("count").asInt(), MOST))
                .mapToObj(index -> new Piece(place.shelf(), place.name(Part.CHUNK, set + "-" + index)))
                .toList();
    }

    /** The sets of chunks that these side objects name. */
    static Set<String> setsInUse(List<KubeObject> listed) {
        return listed.stream()
                .filter(object -> !Part.CHUNK.is(object))
                .map(object -> object.annotation(SET))
                .collect(Collectors.toSet());
    }

    /** What it cannot delete now is left for the next sweep. */
    static void discard(Collection<Piece> pieces) {
        Log.attempt(
                "delete chunks that are no longer used",
                () -> pieces.forEach(piece -> piece.shelf().discard(piece.name())));
    }

    private Staged stageIn(Drawer drawer, byte[] payload, Optional<Part> of, boolean protect) {
        String set = Names.random();
        List<Piece> pieces = new ArrayList<>();
        try {
            for (int start = 0; start < payload.length; start += ROOM) {
                KubeObject chunk = drawer.blank(Part.CHUNK, set + "-" + pieces.size())
                        .withLabel(OF, of.map(Part::label).orElse(""))
                        .withAnnotation(SET, set)
                        .withProtection(protect)
                        .edit(json -> json.put("immutable", true))
                        .withData(KEY, Arrays.copyOfRange(payload, start, Math.min(start + ROOM, payload.length)));
                pieces.add(new Piece(drawer.shelf(), chunk.name()));
                // Its name is new, so if it exists already, that is from an attempt whose reply was lost.
                drawer.shelf().save(chunk);
            }
        } catch (StateException failure) {
            discard(pieces);
            throw failure;
        }
        ObjectNode manifest = Json.object()
                .put(FORMAT, 1)
                .put("note", "Too large for one object. `loam state pull` reads it.")
                .put("set", set)
                .put("count", pieces.size())
                .put("sha256", Sha256.of(payload));
        if (drawer.equals(site.refuge())) {
            manifest.put("namespace", drawer.shelf().namespace());
        }
        return new Staged(Json.bytes(manifest), set, List.copyOf(pieces));
    }

    private static JsonNode manifest(byte[] value) {
        JsonNode json = value.length > 0 && value[0] == '{' ? Json.parse(value) : Json.object();
        return json.has(FORMAT) ? json : Json.MAPPER.missingNode();
    }
}
