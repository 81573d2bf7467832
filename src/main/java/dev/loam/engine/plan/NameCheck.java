package dev.loam.engine.plan;

/** What pre-flight found out about a create. Where it cannot tell, there is none. */
public sealed interface NameCheck {
    record Free() implements NameCheck {}

    /** @param importId the id with which an {@code import} block would adopt the object */
    record Taken(String importId) implements NameCheck {}
}
