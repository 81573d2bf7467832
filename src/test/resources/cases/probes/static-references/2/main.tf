output "o" { value = try(count.index, 1) }
