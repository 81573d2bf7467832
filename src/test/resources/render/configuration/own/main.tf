terraform {
  required_providers {
    time = { source = "hashicorp/time", version = ">= 0.9" }
  }
}

provider "tls" {
  proxy {
    from_env = true
  }
}

resource "tls_private_key" "own" { algorithm = "ED25519" }

resource "time_static" "required" { rfc3339 = "2001-01-01T00:00:00Z" }

resource "null_resource" "inherited" {}

output "id" { value = tls_private_key.own.id }
