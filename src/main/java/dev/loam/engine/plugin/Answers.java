package dev.loam.engine.plugin;

import dev.loam.engine.cache.Recent;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValueMsgpack;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What one package has already answered, for one scope, to the calls whose answers cannot change. */
final class Answers {
    private static final long CAPACITY = 32 << 20;
    private static final int ENTRY_SIZE = 100;
    private static final Answer PLAIN = new Answer(Bytes.EMPTY, List.of(), ENTRY_SIZE);

    /** @param upgraded in msgpack; empty if the stored JSON says the same, so that most states are not kept in memory */
    record Answer(Bytes upgraded, List<ProviderDiagnostic> warnings, long size) {}

    private final Recent<Fingerprint, Answer> store;
    private final Optional<CurrentObjects> current;
    private final String prefix;

    Answers(Recent<Fingerprint, Answer> store, Optional<CurrentObjects> current, String scope, String digest) {
        this.store = store;
        this.current = current;
        this.prefix = Fingerprint.of(digest + " " + scope).toString();
    }

    static Recent<Fingerprint, Answer> newStore() {
        return new Recent<>(CAPACITY, Answer::size);
    }

    List<ProviderDiagnostic> validate(String subject, byte[] configuration, Supplier<List<ProviderDiagnostic>> ask) {
        Fingerprint key = Fingerprint.of(prefix + "validate " + subject, configuration);
        Optional<Answer> known = store.get(key);
        if (known.isPresent()) {
            return known.get().warnings();
        }
        List<ProviderDiagnostic> complaints = ask.get();
        if (complaints.stream().noneMatch(complaint -> complaint.diagnostic().isError())) {
            store.put(key, answer(new byte[0], complaints));
        }
        return complaints;
    }

    Reply<Value> upgrade(ResourceType type, Provider.Stored stored, Supplier<Reply<Value>> ask) {
        Type shape = type.schema().type();
        // What a dynamic attribute becomes may depend on a server, as a Kubernetes manifest does on its CRD.
        if (stored.json().isEmpty() || shape.hasDynamic()) {
            return ask.get();
        }
        Fingerprint key = upgradeKey(type, stored.schemaVersion(), stored.json());
        Optional<Answer> known = store.get(key)
                .or(() -> current.filter(objects -> objects.contains(key)).map(_ -> PLAIN));
        if (known.isPresent()) {
            Bytes upgraded = known.get().upgraded();
            return new Reply<>(
                    upgraded.isEmpty()
                            ? ValueJson.decode(stored.json(), shape)
                            : ValueMsgpack.decode(upgraded.toArray(), shape),
                    known.get().warnings());
        }
        Reply<Value> reply = ask.get();
        if (!reply.hasErrors()) {
            boolean asStored = saysTheSame(stored.json(), reply.result(), shape);
            keepUpgrade(
                    key,
                    answer(asStored ? new byte[0] : ValueMsgpack.encode(reply.result(), shape), reply.diagnostics()));
        }
        return reply;
    }

    /** An object that the package has just returned needs no upgrade if it is stored as it is. */
    void returned(ResourceType type, Value object) {
        Type shape = type.schema().type();
        if (!object.isNull() && object.isWhollyKnown() && !shape.hasDynamic()) {
            try {
                keepUpgrade(upgradeKey(type, type.version(), ValueJson.encode(object, shape)), PLAIN);
            } catch (ValueException _) {
                // It cannot be stored either, as with an infinite number.
            }
        }
    }

    private void keepUpgrade(Fingerprint key, Answer answer) {
        store.put(key, answer);
        current.filter(_ -> answer.equals(PLAIN)).ifPresent(objects -> objects.add(key));
    }

    private static boolean saysTheSame(String json, Value value, Type shape) {
        try {
            return ValueJson.decode(json, shape).equals(value);
        } catch (ValueException olderShape) {
            return false;
        }
    }

    private Fingerprint upgradeKey(ResourceType type, long version, String json) {
        return Fingerprint.of(prefix + "upgrade " + version + " " + type.name(), json.getBytes(StandardCharsets.UTF_8));
    }

    private static Answer answer(byte[] upgraded, List<ProviderDiagnostic> warnings) {
        if (upgraded.length == 0 && warnings.isEmpty()) {
            return PLAIN;
        }
        long warningSize = warnings.stream()
                .mapToLong(warning ->
                        2L * ENTRY_SIZE + warning.diagnostic().toString().length())
                .sum();
        return new Answer(Bytes.of(upgraded), warnings, 2L * ENTRY_SIZE + upgraded.length + warningSize);
    }
}
