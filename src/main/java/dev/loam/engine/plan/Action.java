package dev.loam.engine.plan;

public enum Action {
    NO_OP,
    CREATE,
    READ,
    UPDATE,
    DELETE_THEN_CREATE,
    CREATE_THEN_DELETE,
    DELETE,
    FORGET;

    public boolean replaces() {
        return this == DELETE_THEN_CREATE || this == CREATE_THEN_DELETE;
    }

    public boolean creates() {
        return this == CREATE || replaces();
    }

    public boolean deletes() {
        return this == DELETE || replaces();
    }
}
