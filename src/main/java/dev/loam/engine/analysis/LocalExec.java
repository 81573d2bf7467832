package dev.loam.engine.analysis;

import dev.loam.engine.config.Provisioner;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.Schema.Attribute;
import dev.loam.engine.schema.Schema.Flag;
import dev.loam.engine.value.Type;
import java.util.List;
import java.util.Map;

public record LocalExec(Provisioner declaration, DecodedBody body) {
    public static final Schema SCHEMA = new Schema(
            Map.of(
                    "command", Attribute.of(Type.STRING, Flag.REQUIRED),
                    "interpreter", Attribute.of(Type.list(Type.STRING), Flag.OPTIONAL),
                    "working_dir", Attribute.of(Type.STRING, Flag.OPTIONAL),
                    "environment", Attribute.of(Type.map(Type.STRING), Flag.OPTIONAL),
                    "quiet", Attribute.of(Type.BOOL, Flag.OPTIONAL)),
            Map.of());

    static List<LocalExec> of(List<Provisioner> provisioners, Diagnostics diagnostics) {
        return provisioners.stream()
                .map(provisioner -> new LocalExec(provisioner, DecodedBody.of(provisioner.body(), SCHEMA, diagnostics)))
                .toList();
    }
}
