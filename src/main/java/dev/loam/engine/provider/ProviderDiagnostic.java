package dev.loam.engine.provider;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.value.ValuePath;

/** A provider's complaint, with the attribute that it blames, so that the engine can point at the user's line. */
public record ProviderDiagnostic(Diagnostic diagnostic, ValuePath path) {}
