resource "terraform_data" "base" { input = 1 }
resource "terraform_data" "none" { count = 0 }
data "local_file" "d" { filename = "main.tf" }
resource "terraform_data" "typed_null" { input = tostring(null) }
variable "checked" {
  default = 1
  validation {
    condition = terraform_data.base.input == var.checked
    error_message = "x"
  }
}
resource "terraform_data" "validated" { input = var.checked }
resource "terraform_data" "guarded" {
  lifecycle {
    precondition {
      condition = length(terraform_data.none) == 0
      error_message = data.local_file.d.filename
    }
  }
}
resource "terraform_data" "triggered" {
  lifecycle { replace_triggered_by = [terraform_data.base] }
}
resource "terraform_data" "imported" {}
import {
  to = terraform_data.imported
  id = data.local_file.d.filename
}
module "m" {
  source = "./m"
  count = terraform_data.base.input
}
resource "terraform_data" "whole" { input = length(module.m) }
resource "terraform_data" "one" { input = module.m[0].o }
resource "terraform_data" "after" { depends_on = [module.m[0]] }
ephemeral "random_password" "e" { length = terraform_data.base.input }
resource "terraform_data" "opened" { input = ephemeralasnull(ephemeral.random_password.e.result) }
