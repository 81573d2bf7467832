package dev.loam.engine.value;

public record NullValue(Type type) implements Value {}
