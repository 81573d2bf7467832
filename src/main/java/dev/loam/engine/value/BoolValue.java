package dev.loam.engine.value;

public enum BoolValue implements Value {
    FALSE,
    TRUE;

    public boolean isTrue() {
        return this == TRUE;
    }

    @Override
    public Type type() {
        return Type.BOOL;
    }
}
