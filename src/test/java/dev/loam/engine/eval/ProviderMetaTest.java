package dev.loam.engine.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Command;
import dev.loam.testing.Moto;
import dev.loam.testing.Tools;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProviderMetaTest {
    /** The aws provider adds a module's {@code user_agent} to the requests that it makes for that module. */
    @Test
    void aRealProviderGetsTheMetaOfTheModuleThatHoldsTheResource(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("main.tf"), """
                provider "aws" {
                  skip_credentials_validation = true
                  skip_requesting_account_id  = true
                  skip_metadata_api_check     = true
                }
                data "aws_caller_identity" "outside" {}
                module "m" { source = "./m" }
                """);
        Files.writeString(Files.createDirectory(folder.resolve("m")).resolve("main.tf"), """
                terraform {
                  required_providers {
                    aws = { source = "hashicorp/aws" }
                  }
                  provider_meta "aws" { user_agent = ["loam-module/1.0"] }
                }
                data "aws_caller_identity" "inside" {}
                """);
        List<String> agents = new CopyOnWriteArrayList<>();
        try (WebServer server = WebServer.http()) {
            server.otherwise(exchange -> {
                agents.add(exchange.getRequestHeaders().getFirst("User-Agent"));
                WebServer.reply(exchange, 200, """
    <GetCallerIdentityResponse><GetCallerIdentityResult>
    <Account>1</Account><Arn>arn:aws:iam::1:root</Arn><UserId>1</UserId>
    </GetCallerIdentityResult></GetCallerIdentityResponse>""".getBytes(StandardCharsets.UTF_8));
            });
            Command.run(folder, Moto.environment(server.url("")), Tools.loam(), "plan")
                    .succeeded();
        }
        assertThat(agents).map(agent -> agent.contains("loam-module/1.0")).containsExactlyInAnyOrder(true, false);
    }
}
