package dev.loam.engine.config;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.List;
import java.util.Optional;

public record Check(String name, Optional<Resource> data, List<Condition> assertions, SourceRange range) {}
