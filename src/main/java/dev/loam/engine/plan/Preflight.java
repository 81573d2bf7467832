package dev.loam.engine.plan;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out, before a create, whether the name is taken. It keeps nothing of what it reads. */
public final class Preflight {
    /** How the aws provider says that a search came back empty. */
    private static final String NOTHING_MATCHED =
            "empty result|no matching [\\w ]+ found|no [\\w ]+ matched|couldn't find resource|ResourceNotFoundException|NonExistentQueue|QueueDoesNotExist";

    private Preflight() {}

    /** Empty where it cannot tell. */
    public static Optional<NameCheck> check(
            Provider provider, ProviderSource source, ResourceType type, Value planned, Value meta) {
        return NamedType.nameOf(source, type, planned)
                .filter(name -> name.type().checks(planned))
                .flatMap(name -> withAccount(provider, name, meta))
                .flatMap(name -> name.type().lookup().isPresent()
                        ? lookUp(provider, type, name, planned, meta)
                        : importAndRead(provider, type, name, planned, meta));
    }

    /** What tells the object from others of its type, as a rule its import id. Empty unless the type is keyed by its own name. */
    public static Optional<String> name(ProviderSource source, ResourceType type, Value object) {
        return NamedType.nameOf(source, type, object).map(NamedType.Name::id);
    }

    private static Optional<NamedType.Name> withAccount(Provider provider, NamedType.Name name, Value meta) {
        if (name.type().arnService().isEmpty()) {
            return Optional.of(name);
        }
        return provider.schema()
                .resourceType(Resource.Mode.DATA, "aws_caller_identity")
                .map(caller -> NamedType.find(
                        provider.readData(caller, SchemaValues.empty(caller.schema()), meta)
                                .result(),
                        "arn"))
                .map(arn -> arn instanceof StringValue(String text) ? List.of(text.split(":")) : List.<String>of())
                .filter(parts -> parts.size() > 4)
                .map(parts -> "arn:%s:%s::%s:%s"
                        .formatted(parts.get(1), name.type().arnService().orElseThrow(), parts.get(4), name.id()))
                .map(id -> new NamedType.Name(name.type(), id, name.own(), name.hidden()));
    }

    private static Optional<NameCheck> importAndRead(
            Provider provider, ResourceType type, NamedType.Name name, Value planned, Value meta) {
        Reply<List<Provider.Imported>> imported = identity(provider, type, name, planned)
                .map(identity -> provider.importByIdentity(type, identity))
                .orElseGet(() -> provider.importById(type, name.id()));
        if (imported.hasErrors()) {
            return freeIfNotFound(imported, name);
        }
        return imported.result().stream()
                .filter(found -> found.type().equals(type.name())
                        && !found.object().value().isNull())
                .findFirst()
                .map(found -> provider.read(type, found.object(), meta))
                .filter(read -> !read.hasErrors())
                .map(read -> name.type().exists(read.result().value()) ? taken(name, name.id()) : new NameCheck.Free());
    }

    /** Only an identity that is made of the attributes in the id, and perhaps a region, surely names the same object. */
    private static Optional<Value> identity(Provider provider, ResourceType type, NamedType.Name name, Value planned) {
        Set<String> key = Set.copyOf(name.type().attributes());
        return provider.identitySchema(type)
                .filter(schema -> schema.attributes().keySet().containsAll(key)
                        && schema.attributes().entrySet().stream()
                                .allMatch(part -> key.contains(part.getKey())
                                        || !part.getValue().is(Schema.Flag.REQUIRED)))
                .map(schema -> arguments(schema, name, planned));
    }

    private static Optional<NameCheck> lookUp(
            Provider provider, ResourceType type, NamedType.Name name, Value planned, Value meta) {
        return provider.schema().resourceType(Resource.Mode.DATA, type.name()).flatMap(source -> {
            Reply<Value> found = provider.readData(source, arguments(source.schema(), name, planned), meta);
            if (found.hasErrors()) {
                return freeIfNotFound(found, name);
            }
            return NamedType.find(found.result(), name.type().lookup().orElseThrow()) instanceof StringValue(String id)
                    ? Optional.of(taken(name, id))
                    : Optional.empty();
        });
    }

    /** A block that holds the planned name and region, and nothing else. */
    private static Value arguments(Schema schema, NamedType.Name name, Value planned) {
        Map<String, Value> arguments = new HashMap<>(((Mapping) SchemaValues.empty(schema)).entries());
        Stream.concat(name.type().attributes().stream(), Stream.of("region")).forEach(attribute -> {
            if (NamedType.find(planned, attribute).unmarked() instanceof StringValue text) {
                arguments.replace(attribute, text);
            }
        });
        return Value.object(arguments);
    }

    /** A missing credential or database is "not found" as well, so those words count only right after the object's name. */
    private static Optional<NameCheck> freeIfNotFound(Reply<?> reply, NamedType.Name name) {
        Pattern notFound = Pattern.compile(
                NOTHING_MATCHED + "|[\"'(]" + Pattern.quote(name.own()) + "[\"')]:? (not found|does not exist)");
        boolean free = reply.diagnostics().stream()
                .map(ProviderDiagnostic::diagnostic)
                .filter(Diagnostic::isError)
                .allMatch(error -> notFound.matcher(error.toString()).find());
        return free ? Optional.of(new NameCheck.Free()) : Optional.empty();
    }

    private static NameCheck taken(NamedType.Name name, String importId) {
        return new NameCheck.Taken(name.hidden() ? "(sensitive value)" : importId);
    }
}
