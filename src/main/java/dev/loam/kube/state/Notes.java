package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.ResourceInstance;
import java.util.Set;
import java.util.stream.Collectors;

/** The creates that were sent and not yet recorded, as a JSON array of addresses. */
final class Notes {
    /** Their key in the state's object, which tofu leaves alone. */
    static final String KEY = "loam.creating";

    private Notes() {}

    static Set<ResourceInstance> of(KubeObject object, Sealer sealer) {
        byte[] sealed = object.data(KEY);
        return sealed.length == 0 ? Set.of() : fromJson(sealer.open(sealed).content());
    }

    static byte[] toJson(Set<ResourceInstance> notes) {
        return Json.bytes(
                notes.stream().map(ResourceInstance::toString).sorted().toList());
    }

    static Set<ResourceInstance> fromJson(byte[] json) {
        JsonNode addresses = Json.parse(json);
        if (!addresses.isArray()) {
            throw new StateException.Unreadable(
                    "Its notes of unfinished creates, under the key %s, are damaged.".formatted(KEY));
        }
        return addresses
                .valueStream()
                .map(address -> Addresses.resourceInstance(address.asText()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
