package dev.loam.engine.analysis;

import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code connection} blocks. No provisioner that Loam runs uses them, but tofu checks them and orders by their references. */
final class Connections {
    private static final Schema SCHEMA = schema();

    private Connections() {}

    static void gather(
            ResourceDeclaration resource, Needs needed, ReferenceChecker.Place place, Diagnostics diagnostics) {
        if (resource.provisioners().isEmpty()) {
            resource.connection()
                    .ifPresent(body -> needed.unchecked(DecodedBody.of(body, SCHEMA, new Diagnostics()), place));
            return;
        }
        Stream.concat(
                        resource.connection().stream(),
                        resource.provisioners().stream().flatMap(provisioner -> provisioner.connection().stream()))
                .forEach(body -> needed.provisioner(DecodedBody.of(body, SCHEMA, diagnostics), place));
    }

    private static Schema schema() {
        Map<String, Schema.Attribute> attributes = new HashMap<>();
        Map.of(
                        Type.STRING,
                        "type user password timeout script_path target_platform private_key certificate host_key agent_identity cacert"
                                + " proxy_scheme proxy_host proxy_user_name proxy_user_password bastion_host bastion_host_key"
                                + " bastion_user bastion_password bastion_private_key bastion_certificate",
                        Type.NUMBER,
                        "port proxy_port bastion_port",
                        Type.BOOL,
                        "agent https insecure use_ntlm")
                .forEach((type, names) -> List.of(names.split(" "))
                        .forEach(name -> attributes.put(name, Schema.Attribute.of(type, Schema.Flag.OPTIONAL))));
        attributes.put("host", Schema.Attribute.of(Type.STRING, Schema.Flag.REQUIRED));
        return new Schema(attributes, Map.of());
    }
}
