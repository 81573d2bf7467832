resource "terraform_data" "a" { for_each = toset([]) }
resource "terraform_data" "b" { count = "2" }
provider "random" {
  alias = "unused"
  nope = 1
}
output "o" { value = [terraform_data.a, resource.terraform_data.b[*].input, terraform.workspace, path.root] }
