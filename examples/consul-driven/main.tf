terraform {
  required_providers {
    aws        = { source = "hashicorp/aws", version = "~> 6.46" }
    consul     = { source = "hashicorp/consul", version = "~> 2.23" }
    postgresql = { source = "cyrilgdn/postgresql", version = "~> 1.26" }
    random     = { source = "hashicorp/random", version = "~> 3.9" }
  }
}

variable "admin_password" {
  type      = string
  sensitive = true
}

variable "consul_address" {
  type = string
}

variable "postgres" {
  type = object({ host = string, sslmode = optional(string, "require") })
}

provider "consul" {
  address = var.consul_address
}

# Two other providers are configured from these values.
data "consul_keys" "env" {
  key {
    name = "region"
    path = "env/prod/aws_region"
  }
  key {
    name = "pg_port"
    path = "env/prod/pg_port"
  }
  key {
    name = "services"
    path = "env/prod/services"
  }

  # A missing key reads as "", not as an error.
  lifecycle {
    postcondition {
      condition     = can(parseint(self.var.pg_port, 10)) && self.var.region != ""
      error_message = "env/prod/pg_port must be a port and env/prod/aws_region must be set."
    }
  }
}

provider "aws" {
  region                  = data.consul_keys.env.var.region
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

provider "postgresql" {
  host     = var.postgres.host
  port     = data.consul_keys.env.var.pg_port
  username = "postgres"
  password = var.admin_password
  sslmode  = var.postgres.sslmode
}

locals {
  services = toset(jsondecode(data.consul_keys.env.var.services))
}

resource "random_password" "db" {
  for_each = local.services
  length   = 24
  special  = false
}

resource "postgresql_role" "service" {
  for_each = local.services
  name     = "svc_${each.key}"
  login    = true
  password = random_password.db[each.key].result
}

resource "aws_ssm_parameter" "password" {
  for_each = local.services
  name     = "/prod/${each.key}/db_password"
  type     = "SecureString"
  value    = random_password.db[each.key].result
}

resource "consul_key_prefix" "published" {
  path_prefix = "apps/prod/"
  subkeys = merge([for s in local.services : {
    "${s}/db_user"       = postgresql_role.service[s].name
    "${s}/password_path" = aws_ssm_parameter.password[s].arn
  }]...)
}

output "parameters" { value = { for s, p in aws_ssm_parameter.password : s => p.arn } }
