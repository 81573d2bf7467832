package dev.loam.engine.schema;

import dev.loam.engine.value.Type;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The shape of a block, as a provider declares it. */
public final class Schema {
    public static final Schema EMPTY = new Schema(Map.of(), Map.of());

    public enum Nesting {
        SINGLE,
        GROUP,
        LIST,
        SET,
        MAP
    }

    public enum Flag {
        REQUIRED,
        OPTIONAL,
        COMPUTED,
        SENSITIVE,
        WRITE_ONLY,
        DEPRECATED
    }

    /** @param type for a nested attribute, the type that its members imply */
    public record Attribute(Type type, Optional<Nested> nested, Set<Flag> flags) {
        public static Attribute of(Type type, Flag... flags) {
            return new Attribute(type, Optional.empty(), Set.of(flags));
        }

        public static Attribute of(Nested nested, Set<Flag> flags) {
            return new Attribute(nested.collectionType(), Optional.of(nested), flags);
        }

        public boolean is(Flag flag) {
            return flags.contains(flag);
        }
    }

    /** A nested block type, or the members of a nested attribute. A {@code maxItems} of zero is no limit. */
    public record Nested(Schema schema, Nesting nesting, int minItems, int maxItems) {
        /** Whether its value is one object, and no collection of them. */
        public boolean isSingular() {
            return nesting == Nesting.SINGLE || nesting == Nesting.GROUP;
        }

        public Type collectionType() {
            return switch (nesting) {
                case SINGLE, GROUP -> schema.type();
                case LIST -> Type.list(schema.type());
                case SET -> Type.set(schema.type());
                case MAP -> Type.map(schema.type());
            };
        }

        /** Blocks that hold a dynamic attribute differ in type, so they form a tuple or an object. */
        public Type blockType() {
            return (nesting == Nesting.LIST || nesting == Nesting.MAP)
                            && schema.type().hasDynamic()
                    ? Type.DYNAMIC
                    : collectionType();
        }
    }

    private final SortedMap<String, Attribute> attributes;
    private final SortedMap<String, Nested> blocks;
    private final Type.ObjectType type;
    private final Set<Flag> flagsWithin = EnumSet.noneOf(Flag.class);

    public Schema(Map<String, Attribute> attributes, Map<String, Nested> blocks) {
        this.attributes = Collections.unmodifiableSortedMap(new TreeMap<>(attributes));
        this.blocks = Collections.unmodifiableSortedMap(new TreeMap<>(blocks));
        Map<String, Type> members = new HashMap<>();
        attributes.forEach((name, attribute) -> members.put(name, attribute.type()));
        blocks.forEach((name, block) -> members.put(name, block.blockType()));
        this.type = Type.object(members);
        for (Attribute attribute : attributes.values()) {
            flagsWithin.addAll(attribute.flags());
            attribute.nested().ifPresent(nested -> flagsWithin.addAll(nested.schema().flagsWithin));
        }
        blocks.values().forEach(block -> flagsWithin.addAll(block.schema().flagsWithin));
    }

    /** Whether an attribute at any depth has the flag. */
    public boolean has(Flag flag) {
        return flagsWithin.contains(flag);
    }

    /** The nested block type or the nested attribute of that name. */
    public Optional<Nested> nested(String name) {
        Attribute attribute = attributes.get(name);
        return attribute == null ? Optional.ofNullable(blocks.get(name)) : attribute.nested();
    }

    public SortedMap<String, Attribute> attributes() {
        return attributes;
    }

    public SortedMap<String, Nested> blocks() {
        return blocks;
    }

    public Type.ObjectType type() {
        return type;
    }
}
