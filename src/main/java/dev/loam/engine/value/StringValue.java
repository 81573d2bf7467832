package dev.loam.engine.value;

public record StringValue(String text) implements Value {
    public StringValue {
        text = Text.normalize(text);
    }

    @Override
    public Type type() {
        return Type.STRING;
    }
}
