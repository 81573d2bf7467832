package dev.loam.engine.value;

import org.jspecify.annotations.Nullable;

public record StringValue(String text) implements Value {
    public StringValue {
        ValueLimits.checkStringLength(text.length());
        text = Text.normalize(text);
        Meter.spend(Weights.STRING + text.length());
    }

    @Override
    public Type type() {
        return Type.STRING;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StringValue string && text.equals(string.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
