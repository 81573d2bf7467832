package dev.loam.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.ValuePath;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The resources of a snapshot that is written many times. It keeps each object's bytes, so a write only copies. */
final class ResourcesWriter {
    private static final byte[] COMMA = bytes(",");
    private static final byte[] START_OF_OBJECTS = bytes("\"instances\":[");
    private static final byte[] END_OF_RESOURCE = bytes("]}");
    private static final Comparator<ResourceName> ORDER =
            Comparator.comparing(ResourceName::module, Text.ORDER).thenComparing(ResourceName::resource);

    private record ResourceName(String module, Resource resource) {
        @Override
        public String toString() {
            return module.isEmpty() ? resource.toString() : module + "." + resource;
        }
    }

    private final Map<String, Map<String, String>> otherFields;
    private final SortedMap<ResourceName, ResourceEntry> resources = new TreeMap<>(ORDER);
    private final Map<Set<ValuePath>, String> pathSets = new HashMap<>();
    private final Map<ProviderInstance, byte[]> providerFields = new HashMap<>();
    private long dependencyText;

    /** @param otherFields see {@link Snapshot#otherResourceFields} */
    ResourcesWriter(Map<String, Map<String, String>> otherFields) {
        this.otherFields = otherFields;
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        ResourceName name = new ResourceName(
                address.instance().module().toString(), address.instance().resource());
        ResourceEntry entry = resources.computeIfAbsent(name, ResourceEntry::new);
        ObjectEntry old = object.isPresent()
                ? entry.objects.put(address, new ObjectEntry(address, object.get()))
                : entry.objects.remove(address);
        dependencyText += object.map(added -> added.dependencies().textLength()).orElse(0L)
                - (old == null ? 0 : old.dependencies.textLength());
        entry.isLaidOut = false;
        if (entry.objects.isEmpty()) {
            resources.remove(name);
        }
    }

    /** How many characters of addresses tofu's lists of dependencies would hold. */
    long dependencyText() {
        return dependencyText;
    }

    void addDependenciesTo(DependencyTable table) {
        resources
                .values()
                .forEach(resource -> resource.objects.values().forEach(object -> table.add(object.dependencies)));
    }

    /** @param dependencies gives the field for a set that is not empty */
    <E extends Exception> void write(Function<BlockSet, byte[]> dependencies, StateFormat.Output<E> out) throws E {
        boolean isFirst = true;
        for (ResourceEntry resource : resources.values()) {
            if (!isFirst) {
                out.write(COMMA);
            }
            isFirst = false;
            resource.write(dependencies, out);
        }
    }

    private byte[] providerField(ProviderInstance provider) {
        return providerFields.computeIfAbsent(
                provider, _ -> bytes("\"provider\":" + RawJson.quote(provider.toString()) + ","));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private final class ResourceEntry {
        final SortedMap<ObjectAddress, ObjectEntry> objects = new TreeMap<>();
        final byte[] start;
        byte[] provider = {};
        boolean isLaidOut;

        ResourceEntry(ResourceName name) {
            Resource resource = name.resource();
            start = bytes("{" + (name.module().isEmpty() ? "" : "\"module\":" + RawJson.quote(name.module()) + ",")
                    + "\"mode\":" + (resource.isManaged() ? "\"managed\"" : "\"data\"")
                    + ",\"type\":" + RawJson.quote(resource.type())
                    + ",\"name\":" + RawJson.quote(resource.name())
                    + RawJson.moreFields(otherFields.getOrDefault(name.toString(), Map.of())) + ",");
        }

        <E extends Exception> void write(Function<BlockSet, byte[]> dependencies, StateFormat.Output<E> out) throws E {
            if (!isLaidOut) {
                placeProviders();
            }
            out.write(start);
            out.write(provider);
            byte[] before = START_OF_OBJECTS;
            for (ObjectEntry object : objects.values()) {
                out.write(before);
                out.write(object.start);
                out.write(object.providerFields);
                out.write(object.body);
                if (!object.dependencies.isEmpty()) {
                    out.write(dependencies.apply(object.dependencies));
                }
                out.write(object.end);
                before = COMMA;
            }
            out.write(END_OF_RESOURCE);
        }

        /** On the resource, unless one of its objects has a provider with a key. */
        private void placeProviders() {
            Optional<ProviderBlock> keyed = objects.values().stream()
                    .map(object -> object.provider)
                    .filter(instance -> !instance.key().equals(InstanceKey.NONE))
                    .map(ProviderInstance::block)
                    .findFirst();
            ProviderBlock block =
                    keyed.orElse(objects.firstEntry().getValue().provider.block());
            byte[] none = {};
            provider = keyed.isEmpty() ? providerField(block.instance(InstanceKey.NONE)) : none;
            for (ObjectEntry object : objects.values()) {
                object.providerFields = keyed.isPresent() ? providerField(block.instance(object.provider.key())) : none;
                if (!object.provider.block().equals(block)) {
                    object.providerFields = bytes(
                            new String(object.providerFields, UTF_8) + RawJson.quote(StateFormat.TRUE_PROVIDER_FIELD)
                                    + ":" + RawJson.quote(object.provider.toString()) + ",");
                }
            }
            isLaidOut = true;
        }
    }

    /** An object's bytes, cut where the provider goes, which depends on its siblings, and around the dependencies. */
    private final class ObjectEntry {
        final ProviderInstance provider;
        final byte[] start;
        byte[] providerFields = {};
        final byte[] body;
        final BlockSet dependencies;
        final byte[] end;

        ObjectEntry(ObjectAddress address, StoredObject object) {
            provider = object.provider();
            String key = switch (address.instance().key()) {
                case InstanceKey.None _ -> "";
                case InstanceKey.Index(int index) -> "\"index_key\":" + index + ",";
                case InstanceKey.Name(String name) -> "\"index_key\":" + RawJson.quote(name) + ",";
            };
            start = bytes("{" + key + (object.tainted() ? "\"status\":\"tainted\"," : "")
                    + address.deposed()
                            .map(deposed -> "\"deposed\":" + RawJson.quote(deposed) + ",")
                            .orElse(""));
            body = bytes("\"schema_version\":" + object.schemaVersion() + attributesFields(object)
                    + ",\"sensitive_attributes\":"
                    + pathSets.computeIfAbsent(object.sensitivePaths(), SensitivePaths::encode)
                    + (object.privateData().isEmpty()
                            ? ""
                            : ",\"private\":\""
                                    + Base64.getEncoder()
                                            .encodeToString(object.privateData().toArray()) + "\""));
            dependencies = object.dependencies();
            end = bytes((object.createBeforeDestroy() ? ",\"create_before_destroy\":true" : "")
                    + RawJson.moreFields(object.otherFields()) + "}");
        }

        private static String attributesFields(StoredObject object) {
            String json = object.attributes().isEmpty() ? "" : ",\"attributes\":" + object.attributes();
            return object.flatAttributes().isEmpty()
                    ? json
                    : new TreeMap<>(object.flatAttributes())
                            .entrySet().stream()
                                    .map(entry -> RawJson.quote(entry.getKey()) + ":" + RawJson.quote(entry.getValue()))
                                    .collect(Collectors.joining(",", json + ",\"attributes_flat\":{", "}"));
        }
    }
}
