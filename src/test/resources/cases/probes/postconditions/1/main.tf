resource "terraform_data" "a" {
  input = "long"
  lifecycle {
    postcondition {
      condition = length(self.output) < 3
      error_message = "NOT_SHORT"
    }
  }
}
resource "terraform_data" "b" { input = terraform_data.a.id }
output "o" { value = 1 }
