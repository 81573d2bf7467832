package dev.loam.engine.state;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.value.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small states for tests. */
public final class States {
    public static final ProviderInstance BUILT_IN =
            Addresses.providerInstance("provider[\"terraform.io/builtin/terraform\"]");

    private States() {}

    public static ResourceInstance instance(String name) {
        return Addresses.resourceInstance("terraform_data." + name);
    }

    public static ObjectAddress address(String name) {
        return ObjectAddress.current(instance(name));
    }

    public static StoredObject object(String id) {
        return object(id, BUILT_IN);
    }

    public static StoredObject object(String id, ProviderInstance provider) {
        String attributes = "{\"id\":\"%s\",\"input\":null,\"output\":null,\"triggers_replace\":null}".formatted(id);
        return new StoredObject(
                provider, false, 0, attributes, Map.of(), Set.of(), Bytes.EMPTY, BlockSet.EMPTY, false, Map.of());
    }

    public static StoredObject dependent(String id, BlockSet dependencies) {
        return new StoredObject(
                BUILT_IN,
                false,
                0,
                object(id).attributes(),
                Map.of(),
                Set.of(),
                Bytes.EMPTY,
                dependencies,
                false,
                Map.of());
    }

    /** Objects whose lists of dependencies would take 40 MiB. */
    public static Map<ObjectAddress, Optional<StoredObject>> entangled() {
        BlockSet heavy = BlockSet.of(Stream.of(instance("n".repeat(1 << 20)).block()));
        return IntStream.range(0, 40)
                .boxed()
                .collect(Collectors.toMap(
                        index -> address("heavy[" + index + "]"), _ -> Optional.of(dependent("x", heavy))));
    }

    /** It does not compress. */
    public static StoredObject bulky(int bytes, long seed) {
        byte[] noise = new byte[bytes * 3 / 4];
        new Random(seed).nextBytes(noise);
        return object(Base64.getEncoder().encodeToString(noise));
    }

    public static void put(StateRecorder recorder, String name, StoredObject object) {
        recorder.record(Map.of(address(name), Optional.of(object)), Optional.of(instance(name)));
    }

    public static void create(StateRecorder recorder, String name) {
        recorder.noteCreate(instance(name));
        put(recorder, name, object(name));
    }

    public static void delete(StateRecorder recorder, String name) {
        recorder.record(Map.of(address(name), Optional.empty()), Optional.empty());
    }

    public static List<String> names(Snapshot snapshot) {
        return snapshot.state().objects().keySet().stream()
                .map(address -> address.instance().resource().name())
                .sorted()
                .toList();
    }

    public static Snapshot decode(String json) {
        return StateFormat.decode(json.getBytes(StandardCharsets.UTF_8), new Diagnostics());
    }

    public static String encode(Snapshot snapshot) {
        return new String(StateFormat.encode(snapshot), StandardCharsets.UTF_8);
    }
}
