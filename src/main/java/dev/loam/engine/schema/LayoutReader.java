package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a body and its nested blocks against a schema, without evaluating anything. */
final class LayoutReader {
    private static final String DYNAMIC = "dynamic";
    private static final BodySchema DYNAMIC_SCHEMA =
            BodySchema.of("iterator").requiring("for_each").block("content");
    private static final BodySchema LABELLED_DYNAMIC_SCHEMA = DYNAMIC_SCHEMA.requiring("labels");

    private final Schema root;

    LayoutReader(Schema root) {
        this.root = root;
    }

    Layout read(Body body, Schema schema, Diagnostics diagnostics) {
        BodySchema expected = bodySchema(schema);
        Body.Content content = body.content(expected, diagnostics);
        Map<String, Layout.Argument> arguments = new LinkedHashMap<>();
        content.attributes().forEach((name, source) -> {
            Schema.Attribute attribute =
                    Objects.requireNonNull(schema.attributes().get(name));
            boolean readOnly = attribute.is(Schema.Flag.COMPUTED)
                    && !attribute.is(Schema.Flag.OPTIONAL)
                    && !attribute.is(Schema.Flag.REQUIRED);
            arguments.put(name, new Layout.Argument(source, constraint(attribute), readOnly));
        });

        Map<String, Layout.Blocks> blocks = new LinkedHashMap<>();
        for (Body.Block block : content.blocks()) {
            boolean dynamic = block.type().equals(DYNAMIC) && !schema.blocks().containsKey(DYNAMIC);
            String name = dynamic ? block.labels().getFirst() : block.type();
            Layout.Blocks group =
                    arguments.containsKey(name) ? null : blocks.computeIfAbsent(name, _ -> emptyGroup(schema, name));
            if (group == null) {
                diagnostics.add(unsupportedBlock(block, name, schema));
            } else if (dynamic) {
                readDynamic(block, group.nested(), diagnostics).ifPresent(group.sources()::add);
            } else {
                Layout inner = read(block.body(), group.nested().schema(), diagnostics);
                group.sources().add(new Layout.Static(String.join("", block.labels()), inner, block.header()));
            }
        }
        schema.blocks().forEach((name, nested) -> {
            if (nested.minItems() > 0) {
                blocks.putIfAbsent(name, new Layout.Blocks(nested, Optional.empty(), List.of()));
            }
        });
        schema.attributes().forEach((name, attribute) -> {
            if (attribute.is(Schema.Flag.REQUIRED) && !arguments.containsKey(name) && !blocks.containsKey(name)) {
                diagnostics.add(missingArgument(name, body.range()));
            }
        });
        return new Layout(((Mapping) SchemaValues.empty(schema)).entries(), arguments, blocks, body.range());
    }

    static Diagnostic missingArgument(String name, SourceRange body) {
        return Diagnostic.error(
                body, "Missing required argument", "The argument " + Text.quote(name) + " must be set.");
    }

    private static Diagnostic unsupportedBlock(Body.Block block, String name, Schema schema) {
        String advice = schema.attributes().containsKey(name)
                ? " It is an argument: set it once, with an equals sign."
                : Suggestion.didYouMean(name, schema.blocks().keySet());
        return Diagnostic.error(
                block.header(),
                "Unsupported block type",
                "There is no block type named " + Text.quote(name) + " here." + advice);
    }

    private static BodySchema bodySchema(Schema schema) {
        Map<String, List<String>> blocks = new HashMap<>();
        blocks.put(DYNAMIC, List.of("type"));
        schema.blocks()
                .forEach((name, nested) ->
                        blocks.put(name, nested.nesting() == Schema.Nesting.MAP ? List.of("key") : List.of()));
        schema.attributes().forEach((name, attribute) -> {
            if (attribute.nested().isEmpty() && elementObject(attribute.type()).isPresent()) {
                blocks.put(name, List.of());
            }
        });
        return new BodySchema(schema.attributes().keySet(), Set.of(), blocks);
    }

    private Layout.@Nullable Blocks emptyGroup(Schema schema, String name) {
        Schema.Nested nested = schema.blocks().get(name);
        if (nested != null) {
            return new Layout.Blocks(nested, Optional.empty(), new ArrayList<>());
        }
        Schema.Attribute attribute = schema.attributes().get(name);
        if (attribute == null || elementObject(attribute.type()).isEmpty() || !mayBeLegacy(root)) {
            return null;
        }
        Map<String, Schema.Attribute> members = new HashMap<>();
        elementObject(attribute.type())
                .orElseThrow()
                .attributes()
                .forEach((member, type) -> members.put(member, Schema.Attribute.of(type, Schema.Flag.OPTIONAL)));
        Schema.Nesting nesting = attribute.type() instanceof Type.SetType ? Schema.Nesting.SET : Schema.Nesting.LIST;
        return new Layout.Blocks(
                new Schema.Nested(new Schema(members, Map.of()), nesting, 0, 0),
                Optional.of(attribute),
                new ArrayList<>());
    }

    private static Optional<Type.ObjectType> elementObject(Type type) {
        return type instanceof Type.CollectionType collection
                        && !(type instanceof Type.MapType)
                        && collection.element() instanceof Type.ObjectType object
                ? Optional.of(object)
                : Optional.empty();
    }

    /** Only providers built on the old SDK let an attribute be written as blocks, and it cannot declare every type. */
    private static boolean mayBeLegacy(Schema schema) {
        return schema.attributes().values().stream()
                        .allMatch(attribute -> attribute.nested().isEmpty() && mayBeLegacy(attribute.type()))
                && schema.blocks().values().stream().allMatch(block -> mayBeLegacy(block.schema()));
    }

    private static boolean mayBeLegacy(Type type) {
        return switch (type) {
            case Type.Primitive _, Type.Dynamic _ -> true;
            case Type.ObjectType _, Type.TupleType _, Type.MapType(Type.ObjectType _) -> false;
            case Type.CollectionType collection ->
                !(collection.element() instanceof Type.CollectionType inner)
                        || inner.element() instanceof Type.Primitive;
        };
    }

    private static Type constraint(Schema.Attribute attribute) {
        if (attribute.nested().isEmpty()) {
            return attribute.type();
        }
        Schema.Nested nested = attribute.nested().get();
        Map<String, Type> members = new HashMap<>();
        Set<String> optional = new HashSet<>();
        nested.schema().attributes().forEach((name, member) -> {
            members.put(name, constraint(member));
            if (!member.is(Schema.Flag.REQUIRED)) {
                optional.add(name);
            }
        });
        Type object = Type.object(members, optional);
        return switch (nested.nesting()) {
            case SINGLE, GROUP -> object;
            case LIST -> Type.list(object);
            case SET -> Type.set(object);
            case MAP -> Type.map(object);
        };
    }

    private Optional<Layout.Dynamic> readDynamic(Body.Block block, Schema.Nested nested, Diagnostics diagnostics) {
        boolean labelled = nested.nesting() == Schema.Nesting.MAP;
        Body.Content content = block.body().content(labelled ? LABELLED_DYNAMIC_SCHEMA : DYNAMIC_SCHEMA, diagnostics);
        Optional<String> iterator = iterator(block, content, diagnostics);
        Optional<Expression> label = content.expression("labels").flatMap(labels -> label(labels, diagnostics));
        Optional<Expression> forEach = content.expression("for_each");
        if (content.blocks().size() != 1) {
            diagnostics.error(
                    block.header(),
                    content.blocks().isEmpty() ? "Missing dynamic content block" : "Extraneous dynamic content block",
                    "A dynamic block needs exactly one content block, which is the body of each block that it generates.");
            return Optional.empty();
        }
        if (forEach.isEmpty() || iterator.isEmpty() || labelled != label.isPresent()) {
            return Optional.empty();
        }
        Diagnostics contentErrors = new Diagnostics();
        Layout layout = read(content.blocks().getFirst().body(), nested.schema(), contentErrors);
        return Optional.of(new Layout.Dynamic(
                forEach.get(), iterator.get(), label, layout, contentErrors.toList(), block.header()));
    }

    private static Optional<String> iterator(Body.Block block, Body.Content content, Diagnostics diagnostics) {
        Optional<Expression> given = content.expression("iterator");
        if (given.isEmpty()) {
            return Optional.of(block.labels().getFirst());
        }
        Optional<String> name = Expressions.asKeyword(given.get());
        if (name.isEmpty()) {
            diagnostics.error(
                    given.get().range(), "Invalid dynamic iterator name", "The iterator is one name, without quotes.");
        }
        return name;
    }

    private static Optional<Expression> label(Expression labels, Diagnostics diagnostics) {
        Optional<Expression> only =
                Expressions.asList(labels).filter(list -> list.size() == 1).map(List::getFirst);
        if (only.isEmpty()) {
            diagnostics.error(
                    labels.range(),
                    "Invalid dynamic block labels",
                    "Blocks of this type take one label. Write it in brackets.");
        }
        return only;
    }
}
