package dev.loam.engine.state;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.ValuePath;
import java.io.IOException;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the resources of one snapshot. Its objects share their providers, dependencies and sensitive paths. */
final class ResourceReader {
    private final FieldReader in;
    private final Diagnostics diagnostics;
    private final Map<ObjectAddress, StoredObject> objects = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> otherFields = new HashMap<>();
    private final Map<String, ProviderInstance> providers = new HashMap<>();
    private final DependencyReader dependencies;
    private final Map<String, Set<ValuePath>> pathSets = new HashMap<>();

    private boolean readsChanges;

    private static final class ResourceEntry {
        String module = "";
        String mode = "";
        String type = "";
        String name = "";
        String provider = "";
        List<ObjectEntry> objects = List.of();
        final Map<String, String> other = new HashMap<>();
    }

    private static final class ObjectEntry {
        InstanceKey key = InstanceKey.NONE;
        Optional<String> deposed = Optional.empty();
        boolean tainted;
        String provider = "";
        String trueProvider = "";
        long schemaVersion;
        String attributes = "";
        final Map<String, String> flat = new HashMap<>();
        Set<ValuePath> sensitivePaths = Set.of();
        Bytes privateData = Bytes.EMPTY;
        BlockSet dependencies = BlockSet.EMPTY;
        boolean createBeforeDestroy;
        final Map<String, String> other = new HashMap<>();

        StoredObject toObject(ProviderInstance instance) {
            return new StoredObject(
                    instance,
                    tainted,
                    schemaVersion,
                    attributes,
                    Map.copyOf(flat),
                    sensitivePaths,
                    privateData,
                    dependencies,
                    createBeforeDestroy,
                    Map.copyOf(other));
        }
    }

    ResourceReader(FieldReader in, DependencyReader dependencies, Diagnostics diagnostics) {
        this.in = in;
        this.dependencies = dependencies;
        this.diagnostics = diagnostics;
    }

    Map<ObjectAddress, StoredObject> objects() {
        return Collections.unmodifiableMap(objects);
    }

    Map<String, Map<String, String>> otherFields() {
        return Map.copyOf(otherFields);
    }

    /** From now on, an object takes the place of the one at its address. */
    void expectChanges() {
        readsChanges = true;
    }

    /** Reads an instance's address and a deposed key, and drops that object. */
    ObjectAddress readRemoval() throws IOException {
        List<String> parts = in.array(in::string);
        if (parts.size() != 2) {
            throw in.mustBe("an address and a deposed key");
        }
        ObjectAddress address = new ObjectAddress(
                StateFormat.address(parts.getFirst(), "resource instance", Addresses::resourceInstance),
                Optional.of(parts.getLast()).filter(key -> !key.isEmpty()));
        objects.remove(address);
        return address;
    }

    /** Reads the resource at the parser and takes in its objects. */
    Resource read() throws IOException {
        ResourceEntry entry = new ResourceEntry();
        in.object(field -> {
            switch (field) {
                case "module" -> entry.module = in.string();
                case "mode" -> entry.mode = in.string();
                case "type" -> entry.type = in.string();
                case "name" -> entry.name = in.string();
                case "provider" -> entry.provider = in.string();
                case "instances" -> entry.objects = in.array(this::readObject);
                case "each" -> in.skip();
                default -> entry.other.put(field, in.raw());
            }
        });
        if (entry.type.isEmpty() || entry.name.isEmpty()) {
            throw in.mustBe("a resource with a type and a name");
        }
        Resource.Mode mode = switch (entry.mode) {
            case "managed" -> Resource.Mode.MANAGED;
            case "data" -> Resource.Mode.DATA;
            default -> throw in.mustBe("a resource whose mode is \"managed\" or \"data\"");
        };
        Resource resource = new Resource(mode, entry.type, entry.name);
        add(StateFormat.address(entry.module, "module", Addresses::moduleInstance), resource, entry);
        return resource;
    }

    private void add(ModuleInstance module, Resource resource, ResourceEntry entry) {
        Optional<ProviderInstance> shared = provider(entry.provider);
        if (shared.isPresent() && !shared.get().key().equals(InstanceKey.NONE)) {
            throw Diagnostic.error(
                            "Invalid provider configuration address in state",
                            "The provider of the resource %s has an instance key, which only the provider of an instance may have."
                                    .formatted(module.prefix() + resource))
                    .exception();
        }
        Set<ProviderBlock> named = new HashSet<>();
        for (ObjectEntry object : entry.objects) {
            ObjectAddress address =
                    new ObjectAddress(new ResourceInstance(module, resource, object.key), object.deposed);
            Optional<ProviderInstance> own = provider(object.provider);
            own.ifPresent(provider -> named.add(provider.block()));
            if (named.size() > 1) {
                throw error(
                        address,
                        "Provider instance field conflict in state",
                        "The providers of one resource's instances may differ only in their keys.");
            }
            if (own.isPresent() && shared.isPresent()) {
                diagnostics.add(Diagnostic.warning(
                                "Provider field conflict in state",
                                "The state names a provider on both the resource and this instance. The instance's, %s, is used, and only it will be written back."
                                        .formatted(own.get()))
                        .about(address));
            }
            ProviderInstance provider = provider(object.trueProvider)
                    .or(() -> own)
                    .or(() -> shared)
                    .orElseThrow(() -> error(
                            address,
                            "Provider field missing state",
                            "The state names a provider on neither the resource nor this instance."));
            if (objects.put(address, object.toObject(provider)) != null && !readsChanges) {
                throw error(
                        address, "Duplicate resource instance in state", "The state holds this object more than once.");
            }
        }
        if (!entry.other.isEmpty() && !entry.objects.isEmpty()) {
            otherFields.put(module.prefix() + resource, Map.copyOf(entry.other));
        }
    }

    private ObjectEntry readObject() throws IOException {
        ObjectEntry object = new ObjectEntry();
        in.object(field -> {
            switch (field) {
                case "index_key" -> object.key = readKey();
                case "status" -> object.tainted = readTainted();
                case "deposed" -> object.deposed = readDeposed();
                case "provider" -> object.provider = in.string();
                case StateFormat.TRUE_PROVIDER_FIELD -> object.trueProvider = in.string();
                case "schema_version" -> object.schemaVersion = in.wholeNumber(Long.MAX_VALUE);
                case "attributes" -> object.attributes = in.raw();
                case "attributes_flat" -> in.object(name -> object.flat.put(name, in.string()));
                case "sensitive_attributes" ->
                    object.sensitivePaths = pathSets.computeIfAbsent(in.raw(), SensitivePaths::decode);
                case "private" -> object.privateData = readPrivate();
                case "dependencies" -> object.dependencies = dependencies.read();
                case "create_before_destroy" -> object.createBeforeDestroy = in.bool();
                default -> object.other.put(field, in.raw());
            }
        });
        return object;
    }

    private InstanceKey readKey() throws IOException {
        if (in.isNull()) {
            return InstanceKey.NONE;
        }
        return in.isString()
                ? new InstanceKey.Name(in.string())
                : new InstanceKey.Index((int) in.wholeNumber(Integer.MAX_VALUE));
    }

    private boolean readTainted() throws IOException {
        return switch (in.string()) {
            case "" -> false;
            case "tainted" -> true;
            default -> throw in.mustBe("\"tainted\" or absent");
        };
    }

    private Optional<String> readDeposed() throws IOException {
        String key = in.string();
        return switch (key.length()) {
            case 0 -> Optional.empty();
            case 8 -> Optional.of(key);
            default -> throw in.mustBe("a key of 8 characters");
        };
    }

    private Bytes readPrivate() throws IOException {
        try {
            return Bytes.of(Base64.getDecoder().decode(in.string()));
        } catch (IllegalArgumentException _) {
            throw in.mustBe("base64");
        }
    }

    private Optional<ProviderInstance> provider(String text) {
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(providers.computeIfAbsent(
                        text, _ -> StateFormat.address(text, "provider", Addresses::providerInstance)));
    }

    private static DiagnosticException error(ObjectAddress address, String summary, String detail) {
        return Diagnostic.error(summary, detail).about(address).exception();
    }
}
